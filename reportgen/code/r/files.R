# R does not tell which files it opens, so we take every file that the code names: in a text, in a
# variable, in a path that it puts together, in a folder that it lists, and so on through scripts.

noting_files <- function(code, running) {
  folder <- getwd()
  on.exit({
    ended <- getwd()
    for (place in unique(c(folder, ended))) {
      setwd(place)
      note_code(code)
    }
  })
  running
}

note_code <- function(code) {
  # Bookkeeping must not fail a chunk: the code may not parse, or a text may be no valid path.
  try(silent = TRUE, suppressWarnings(lapply(parse(text = code, keep.source = FALSE), note_paths)))
}

note_paths <- function(expression) {
  if (!is.call(expression) && !is.pairlist(expression)) return(note_files(texts_of(expression)))
  name <- called(expression)
  if (name %in% c("list.files", "dir")) {
    arguments <- match.call(list.files, expression)
    folders <- Sys.glob(if (is.null(arguments$path)) "." else path_patterns(arguments$path))
    pattern <- if (is.character(arguments$pattern)) arguments$pattern
    deep <- !is.null(arguments$recursive)
    note_files(list.files(folders, pattern, full.names = TRUE, recursive = deep))
  } else if (name %in% c(names(JOINERS), "sprintf", "Sys.glob")) {
    patterns <- path_patterns(expression)
    note_files(Sys.glob(patterns[grepl("[[:alpha:]]", patterns)]))
  }
  lapply(as.list(expression), note_paths)
}

called <- function(expression) {
  if (is.call(expression)) sub(".*::", "", deparse(expression[[1]])[1]) else ""
}

texts_of <- function(expression) {
  if (is.name(expression) && nzchar(expression)) {
    expression <- get0(as.character(expression), globalenv(), inherits = FALSE)
  }
  # A longer vector is data.
  if (is.character(expression) && length(expression) <= 1000) expression
}

JOINERS <- c(file.path = "/", here = "/", paste0 = "", paste = " ")

# What varies, such as a loop's variable, stands as a wildcard.
path_patterns <- function(expression) {
  name <- called(expression)
  if (!nzchar(name)) {
    texts <- texts_of(expression)
    known <- length(texts) == 1 && (is.character(expression) || dir.exists(texts))
    return(if (known) texts else "*")
  }
  parts <- lapply(as.list(expression)[-1], path_patterns)
  if (!length(parts)) return("*")
  if (name %in% c("sprintf", "Sys.glob")) return(gsub("%[-0-9.]*[a-z]", "*", parts[[1]]))
  if (!name %in% names(JOINERS)) return("*")
  separator <- c(parts[["sep"]], JOINERS[[name]])[1]
  parts[c("sep", "collapse")] <- NULL
  paste(parts, collapse = separator)
}

note_files <- function(paths) {
  paths <- as.character(paths)
  paths <- paths[!is.na(paths) & nchar(paths, "bytes") < 1000 & validUTF8(paths)]
  paths <- setdiff(normalizePath(paths[utils::file_test("-f", paths)], "/"), state$read)
  state$read <- c(state$read, paths)
  for (script in grep("[.][Rr]$", paths, value = TRUE)) {
    code <- readLines(script, warn = FALSE)
    note_code(code)
    # source(chdir = TRUE) reads beside the script.
    folder <- setwd(dirname(script))
    note_code(code)
    setwd(folder)
  }
}

files_read <- function() {
  paths <- as.character(state$read)
  own <- normalizePath(c(R.home(), .libPaths(), tempdir(), work, "/dev", "/proc"), "/", FALSE)
  for (folder in own) paths <- paths[!startsWith(paths, paste0(folder, "/"))]
  sort(paths)
}

# An upgrade may go to another library than the one in use, even to one that is not there yet.
package_files <- function() {
  personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep, fixed = TRUE)[[1]]
  libraries <- unique(normalizePath(c(.libPaths(), personal), "/", FALSE))
  sort(outer(libraries, loadedNamespaces(), file.path, "DESCRIPTION"))
}
