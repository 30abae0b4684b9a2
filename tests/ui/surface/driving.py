"""Read the Surface tab."""


def open_surface(app):
    app.click("tab.surface")
    app.wait_for_rest()
    return app.find("surface")


def paths(app):
    """[point, 2] by the run's name, the present run last."""
    plot = app.find("surface").plot
    return {track.name: track.places for track in (*plot.earlier, plot.present) if track}


def axes(app):
    frame = app.find("surface.chart").frame
    return frame.x.title, frame.y.title
