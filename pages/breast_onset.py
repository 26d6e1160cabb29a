from pages.widgets.consultation import consultation_page

consultation_page("breast-onset", conditional=False)
