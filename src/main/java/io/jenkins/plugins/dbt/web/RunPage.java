package io.jenkins.plugins.dbt.web;

import hudson.model.ModelObject;

/** The page of one run. */
public final class RunPage implements ModelObject {
    private final String id;

    RunPage(String id) {
        this.id = id;
    }

    public String getId() {
        return id;
    }

    @Override
    public String getDisplayName() {
        return Messages.RunPage_DisplayName(id);
    }
}
