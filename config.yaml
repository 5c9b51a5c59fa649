# Every setting, with its default.
# To change some, put just those in config.yaml in your own config folder, or in a file given to --config.

search:
  time_limit: 30          # seconds before a search gives up
  memory_mb: 2048         # working memory before a search gives up
  trace_mb: 512           # past this the window stops recording, and the search goes on
  seed: 0                 # for everything that is random

window:
  width: 1440             # at start, if the screen has room
  height: 900
  theme: dark             # dark | light
  ui_scale: 1.0           # 0.5 to 4, on top of the display's own scale
  scroll: pan             # pan | zoom: what scrolling does. Ctrl+scroll does the other
  steps_per_second: 20    # the speed at which a search starts to play; a long one starts faster
  reopen_last: true       # start with the file that was open last
