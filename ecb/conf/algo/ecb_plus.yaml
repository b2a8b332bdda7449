name: ecb_plus
title: ECB+
_target_: ecb.ECBPlusClassifier
semi_supervised: true
