"""What `sweepwise doctor` says about the desktop."""

from sweepwise_autoplay.desktop.errors import NoDesktop


def check_display() -> list[tuple[bool, str, str]]:
    from sweepwise_autoplay.desktop.access import open_desktop

    try:
        screen, _ = open_desktop(for_input=True)
    except NoDesktop as problem:
        return [(False, f"autoplay cannot run here: {problem.finding}", problem.fix)]
    sizes = ", ".join(f"{monitor.width}x{monitor.height}" for monitor in screen.monitors)
    return [(True, f"autoplay can read the screen ({sizes}) and move the mouse", "")]
