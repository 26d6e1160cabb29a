"""Everything behind the interfaces. Nothing here imports Streamlit.

Its real name is `oncurve.core`. The pages and the tests call it `core`, and get the same modules.
"""

if __name__ == "core":
    from oncurve._short_name import install_short_name

    install_short_name()
