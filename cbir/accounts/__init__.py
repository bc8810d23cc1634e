"""Who may use the library: accounts, API tokens and signing in."""
