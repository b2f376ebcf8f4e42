"""Where each thread is kept between turns."""
