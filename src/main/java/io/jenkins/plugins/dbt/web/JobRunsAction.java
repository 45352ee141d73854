package io.jenkins.plugins.dbt.web;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import edu.umd.cs.findbugs.annotations.NonNull;
import hudson.Extension;
import hudson.model.Action;
import hudson.model.Job;
import io.jenkins.plugins.dbt.service.Jobs;
import io.jenkins.plugins.dbt.service.RunAction;
import java.util.Collection;
import java.util.List;
import jenkins.model.TransientActionFactory;

/** The run list of one job. */
public final class JobRunsAction implements Action {
    private final Job<?, ?> job;

    JobRunsAction(Job<?, ?> job) {
        this.job = job;
    }

    public Job<?, ?> getJob() {
        return job;
    }

    @Override
    @CheckForNull
    public String getIconFileName() {
        return Jobs.isKnown(job) ? RunAction.ICON : null;
    }

    @Override
    public String getDisplayName() {
        return Messages.Runs_DisplayName();
    }

    @Override
    public String getUrlName() {
        return "dbt";
    }

    @Extension
    @SuppressWarnings("rawtypes")
    public static final class Factory extends TransientActionFactory<Job> {
        @Override
        public Class<Job> type() {
            return Job.class;
        }

        @Override
        public Class<JobRunsAction> actionType() {
            return JobRunsAction.class;
        }

        @NonNull
        @Override
        public Collection<JobRunsAction> createFor(@NonNull Job job) {
            return List.of(new JobRunsAction(job));
        }
    }
}
