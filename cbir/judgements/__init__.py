"""What users have said of pictures. Teaching writes it, and search reads it."""
