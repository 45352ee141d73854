package io.jenkins.plugins.dbt.step;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.FilePath;
import hudson.Launcher;
import hudson.Util;
import hudson.model.AbstractBuild;
import hudson.model.Result;
import hudson.model.TaskListener;
import hudson.util.ClockDifference;
import io.jenkins.plugins.dbt.agent.BuildContext;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.Recorded;
import io.jenkins.plugins.dbt.core.invocation.Workspace;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.RunAction;
import java.io.IOException;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/** The work of {@code dbtRecord}, as a Pipeline step, a build step and a post-build action. */
final class Recording {
    static final String DEFAULT_FOLDER = "target";

    private Recording() {}

    static String folder(@CheckForNull String targetDir) {
        return Objects.requireNonNullElse(Util.fixEmptyAndTrim(targetDir), DEFAULT_FOLDER);
    }

    static void perform(String targetDir, AbstractBuild<?, ?> build, Launcher launcher, TaskListener listener)
            throws IOException, InterruptedException {
        Place place = Place.of(build, launcher, listener);
        if (perform(place.context().env().expand(targetDir), place)) {
            build.setResult(Result.UNSTABLE);
        }
    }

    /** Tells whether it recorded failed nodes. */
    static boolean perform(String targetDir, Place place) throws IOException, InterruptedException {
        return RunWork.at(place, runId -> record(place.context(), place.resolve(targetDir), runId));
    }

    private static boolean record(BuildContext context, FilePath target, long runId)
            throws IOException, InterruptedException {
        Checkout checkout = Checkout.verify(
                context, Place.contains(context.workspace(), target) ? target : context.workspace(), runId);
        Optional<Recorded> recorded = DbtService.engine()
                .recorder(runId, context.host(), context::print)
                .record(
                        target.getRemote(),
                        startOnAgent(context),
                        Workspace.allSecrets(context.env(), context.secrets()));
        if (recorded.isEmpty()) {
            context.print(Messages.Recording_Known(target.getRemote()) + "\n");
            return false;
        }
        InvocationResult result = recorded.get().result();
        String command = recorded.get().command();
        context.print((result.built()
                        ? Messages.Recording_Built(command, result.nodes().size(), RunAction.urlOf(runId))
                        : Messages.Recording_NotBuilt(command, RunAction.urlOf(runId)))
                + "\n");
        if (result.status() == InvocationResult.Status.FAILED) {
            context.print(result.error() + "\n");
            checkout.noteChanges();
        }
        return result.status() == InvocationResult.Status.FAILED;
    }

    /** When the build began by the clock that dates the files. A small difference is only an error of measurement. */
    private static Instant startOnAgent(BuildContext context) throws IOException, InterruptedException {
        ClockDifference behind = context.node().getClockDifference();
        return Instant.ofEpochMilli(context.build().getStartTimeInMillis() - (behind.isDangerous() ? behind.diff : 0));
    }
}
