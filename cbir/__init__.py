"""The Django project: settings, accounts, search, the API and the command line."""
