-- What lies over what, among all that the program itself puts on the screen. Each uses a few layers around its own.
return {
  AXES = 1e5,
  INSPECTOR = 1.5e5,
  PROGRESS = 1.6e5,
  TOOLS = 1e6, -- Handles, measurements and selection boxes.
  PANES = 1.1e6,
  NOTES = 1.9e6, -- Passing messages, and what follows the pointer.
  HELP = 2e6,
  TOOLTIP = 3e6,
  CONSOLE = 9e6,
  ERROR = 9e6 + 100,
  RELOADED = 9e6 + 200,
  QUESTION = 9e6 + 300,
}
