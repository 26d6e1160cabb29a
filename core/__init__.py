"""Everything behind the interfaces. Nothing here imports Streamlit."""
