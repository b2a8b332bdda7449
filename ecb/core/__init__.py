"""The numerical parts of the methods. Arrays in, arrays out."""
