"""basketlab: recommending from market baskets.

Names load on first use, so that reading a file does not wait for Numba or scikit-learn.
"""

import time
import warnings

import lazy_loader

# Imported in a notebook, implicit and pooch ask for a progress widget that we never show.
warnings.filterwarnings("ignore", "IProgress not found")

__version__ = "0.1.0"
_imported_at = time.time()
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
