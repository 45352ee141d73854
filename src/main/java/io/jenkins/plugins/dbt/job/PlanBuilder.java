package io.jenkins.plugins.dbt.job;

import edu.umd.cs.findbugs.annotations.NonNull;
import hudson.Extension;
import hudson.Launcher;
import hudson.model.AbstractBuild;
import hudson.model.AbstractProject;
import hudson.model.BuildListener;
import hudson.model.Result;
import hudson.tasks.BuildStepDescriptor;
import hudson.tasks.Builder;
import io.jenkins.plugins.dbt.agent.BuildContext;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.service.BuildWatcher;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.DbtSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jenkinsci.plugins.credentialsbinding.MultiBinding;

/** The one build step of a dbt job, which runs the plan of the build's run. It is made for each build, and never saved. */
public final class PlanBuilder extends Builder {

    @Override
    public boolean perform(AbstractBuild<?, ?> build, Launcher launcher, BuildListener listener)
            throws IOException, InterruptedException {
        DbtJob job = ((DbtBuild) build).getProject();
        BuildContext context = BuildContext.of(build, launcher, listener);
        List<MultiBinding.Unbinder> unbinders = new ArrayList<>();
        try {
            for (MultiBinding<?> binding : job.getConnection().getBindings()) {
                MultiBinding.MultiEnvironment bound = binding.bind(build, context.workspace(), launcher, listener);
                unbinders.add(bound.getUnbinder());
                context = context.with(bound.getPublicValues(), List.of())
                        .with(bound.getSecretValues(), bound.getSecretValues().values());
            }
            return runPlan(job, context);
        } finally {
            for (MultiBinding.Unbinder unbinder : unbinders) {
                unbinder.unbind(build, context.workspace(), launcher, listener);
            }
        }
    }

    private static boolean runPlan(DbtJob job, BuildContext context) throws IOException, InterruptedException {
        long runId = BuildWatcher.runOf(context.build());
        InvocationResult result = DbtSession.run(
                context,
                job.getConnection().setup(),
                DbtSession.claimOf(job, runId),
                (invoker, workspace, lane) -> invoker.runPlan(workspace, context.env()::expand, lane));
        Run run = DbtService.engine().ledger().find().existing(runId);
        if (result.status() == InvocationResult.Status.STOPPED) {
            throw new InterruptedException();
        }
        if (result.status() == InvocationResult.Status.FAILED) {
            context.print("ERROR: " + result.error() + "\n");
            DbtSession.noteChanges(context, runId);
            return false;
        }
        if (run.warnings() > 0 && job.getWork().isUnstableOnWarnings()) {
            context.build().setResult(Result.UNSTABLE);
        }
        return true;
    }

    /** Jenkins asks a build step for its name when it fails. */
    @Extension
    public static final class DescriptorImpl extends BuildStepDescriptor<Builder> {
        @NonNull
        @Override
        public String getDisplayName() {
            return Messages.PlanBuilder_DisplayName();
        }

        @Override
        public boolean isApplicable(@SuppressWarnings("rawtypes") Class<? extends AbstractProject> type) {
            return false;
        }
    }
}
