package io.jenkins.plugins.dbt.job;

import edu.umd.cs.findbugs.annotations.NonNull;
import hudson.Extension;
import hudson.Launcher;
import hudson.model.AbstractBuild;
import hudson.model.AbstractProject;
import hudson.model.BuildListener;
import hudson.model.Items;
import hudson.model.ParametersAction;
import hudson.model.Result;
import hudson.tasks.BuildStepDescriptor;
import hudson.tasks.Builder;
import io.jenkins.plugins.dbt.agent.BuildContext;
import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.RunTrigger;
import io.jenkins.plugins.dbt.service.BuildWatcher;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.DbtSession;
import java.io.IOException;
import java.util.Optional;
import jenkins.model.Jenkins;

/** The one build step of a dbt job, which runs the plan of the build's run. It is made for each build, and never saved. */
public final class PlanBuilder extends Builder {

    @Override
    public boolean perform(AbstractBuild<?, ?> build, Launcher launcher, BuildListener listener)
            throws IOException, InterruptedException {
        DbtJob job = ((DbtBuild) build).getProject();
        Connection connection = ((DbtBuild) build).connection();
        return connection.withBindings(BuildContext.of(build, launcher, listener), context -> {
            ((DbtBuild) build).startListingCommits(context.masker(), listener);
            return runPlan(job, connection, context);
        });
    }

    /**
     * A digest of all that may make a model come out otherwise in this build than in one of another job. The folder
     * and the build's identity decide what the id of a credential stands for.
     */
    private static String setting(DbtJob job, Connection connection, BuildContext context) {
        Fingerprint setting = new Fingerprint()
                .add(Items.XSTREAM2.toXML(connection))
                .add(job.getParent().getFullName())
                .add(Jenkins.getAuthentication2().getName());
        job.getBuildWrappersList().forEach(wrapper -> setting.add(Items.XSTREAM2.toXML(wrapper)));
        context.build().getActions(ParametersAction.class).stream()
                .flatMap(action -> action.getAllParameters().stream())
                .forEach(parameter -> setting.add(parameter.getName()).add(String.valueOf(parameter.getValue())));
        return setting.hex();
    }

    private static boolean runPlan(DbtJob job, Connection connection, BuildContext context)
            throws IOException, InterruptedException {
        long runId = BuildWatcher.runOf(context.build());
        Optional.of(DbtService.engine().ledger().find().existing(runId))
                .filter(run -> run.trigger() == RunTrigger.SCHEDULE)
                .flatMap(Run::window)
                .flatMap(window -> Preparations.whyNotPrepared(job, window))
                .ifPresent(why -> context.print(Messages.PlanBuilder_NotPrepared(why) + "\n"));
        String setting = setting(job, connection, context);
        InvocationResult result = DbtSession.run(
                context,
                connection.setup(),
                DbtSession.claimOf(
                        job, runId, DbtService.engine().sharedModels().footprint(runId, setting)),
                (invoker, workspace, lane) -> invoker.runPlan(workspace, context.env()::expand, setting, lane));
        Run run = DbtService.engine().ledger().find().existing(runId);
        if (result.status() == InvocationResult.Status.STOPPED) {
            throw new InterruptedException();
        }
        if (result.status() == InvocationResult.Status.FAILED) {
            context.print(Messages.PlanBuilder_Failed(result.error()) + "\n");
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
