"""What a hooks module needs in order to run on another machine, and where that can be had."""
