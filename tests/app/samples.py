"""Real documents, written by other libraries than those that read them."""

import matplotlib
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure


def write_pdf(path, *pages):
    """A page of None is a picture."""
    with matplotlib.rc_context({"pdf.fonttype": 42}), PdfPages(path) as pdf:
        for text in pages:
            figure = Figure()
            if text is None:
                figure.figimage([[0, 1], [1, 0]])
            else:
                figure.text(0.1, 0.5, text)
            pdf.savefig(figure)
    return path
