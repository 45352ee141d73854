package io.jenkins.plugins.dbt.trigger;

import hudson.model.Job;
import jenkins.scm.api.SCMHead;
import jenkins.scm.api.metadata.PrimaryInstanceMetadataAction;

/** Knows the jobs of a multibranch project that must not run by the clock: all but that of the primary branch. */
final class SideBranches {
    private SideBranches() {}

    static boolean contain(Job<?, ?> job) {
        return SCMHead.HeadByItem.findHead(job) != null && job.getAction(PrimaryInstanceMetadataAction.class) == null;
    }
}
