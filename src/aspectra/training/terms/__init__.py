"""Training a term tagger in the three stages of CFF-CNN (Wang, Xu, Sun and Tao, 2020)."""
