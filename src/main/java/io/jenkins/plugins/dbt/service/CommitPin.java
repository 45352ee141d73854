package io.jenkins.plugins.dbt.service;

import hudson.ExtensionPoint;
import hudson.model.Action;
import java.util.List;
import java.util.Optional;

/** Makes the build of a rerun check out the commit of the original, in a job that does its own checkout. */
public interface CommitPin extends ExtensionPoint {

    /**
     * The actions to queue the build with.
     *
     * @param original empty if that build has been discarded
     */
    List<Action> actionsFor(String commit, Optional<hudson.model.Run<?, ?>> original);
}
