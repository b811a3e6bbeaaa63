from .compare import mean_intervals as mean_intervals
from .compare import paired as paired
from .cross_validation import evaluate as evaluate
from .metrics import ranking_metrics as ranking_metrics
from .splits import assign_folds as assign_folds
from .splits import reveal as reveal
from .trial import tune as tune
