from hooktypes.events.exports import exports

__getattr__, __dir__ = exports(__name__)
