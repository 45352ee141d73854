package io.jenkins.plugins.dbt.service;

import java.io.Serial;
import jenkins.model.CauseOfInterruption;

/** Why the plugin interrupted a build, in the words of its run. */
public final class Interruption extends CauseOfInterruption {
    @Serial
    private static final long serialVersionUID = 1L;

    private final String description;

    public Interruption(String description) {
        this.description = description;
    }

    @Override
    public String getShortDescription() {
        return description;
    }
}
