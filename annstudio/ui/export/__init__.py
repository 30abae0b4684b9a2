"""What leaves the app as a picture, a program or a report."""
