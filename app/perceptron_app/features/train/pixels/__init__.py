"""The views of data whose points are pictures: weights and scores, the gallery, and the pad."""
