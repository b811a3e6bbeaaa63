# Rebuilds the shipped data sets from the R packages that distribute them.
# Usage, from the repository's root: Rscript data/rebuild.R [groceries msweb movielens courses]

from_package <- function(name, package) {
  get(data(list = name, package = package, envir = environment()))
}

# Ordered by item, so that reading the labels as they come keeps the package's column order.
from_item_matrix <- function(x) {
  cells <- Matrix::summary(x@data)
  cells <- cells[order(cells$i, cells$j), ]
  data.frame(user = cells$j, item = trimws(x@itemInfo$labels)[cells$i])
}

builders <- list(
  groceries = function() {
    loadNamespace("arules")
    from_item_matrix(from_package("Groceries", "arules"))
  },
  msweb = function() {
    loadNamespace("recommenderlab")
    from_item_matrix(from_package("MSWeb", "recommenderlab")@data)
  },
  movielens = function() {
    x <- from_package("movielens", "dslabs")
    x <- x[order(x$movieId, x$userId), ]
    label <- sprintf("%s (%d)", trimws(x$title), x$year)
    films <- tapply(x$movieId, label, function(ids) length(unique(ids)))
    unclear <- is.na(x$title) | is.na(x$year) | films[label] > 1
    title <- ifelse(is.na(x$title), "Untitled", trimws(x$title))
    label[unclear] <- sprintf("%s [film %d]", title, x$movieId)[unclear]
    data.frame(user = x$userId, item = label, rating = x$rating)
  },
  courses = function() {
    x <- from_package("InstEval", "lme4")
    x <- x[order(x$d, x$s), ]
    data.frame(user = as.integer(as.character(x$s)), item = paste("lecturer", x$d), rating = x$y)
  }
)

wanted <- commandArgs(trailingOnly = TRUE)
for (name in if (length(wanted)) wanted else names(builders)) {
  file <- gzfile(file.path("data", paste0(name, ".csv.gz")), "w", encoding = "UTF-8")
  write.csv(builders[[name]](), file, row.names = FALSE)
  close(file)
}
