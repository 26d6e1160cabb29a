"""What pages share: the patient form, the consultation, the tab's session and a site's controls."""
