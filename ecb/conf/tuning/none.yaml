# Fixed settings.
name: none
