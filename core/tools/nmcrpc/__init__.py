"""Whether to intensify hormone therapy in non-metastatic castration-resistant prostate cancer."""
