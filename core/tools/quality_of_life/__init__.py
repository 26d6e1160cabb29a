"""Quality of life a year after treatment for prostate cancer."""
