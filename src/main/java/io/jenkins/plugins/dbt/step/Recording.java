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
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.Recorded;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.RunAction;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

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
        return RunWork.at(place, runId -> record(place, place.resolve(targetDir), runId));
    }

    private static boolean record(Place place, FilePath target, long runId) throws IOException, InterruptedException {
        BuildContext context =
                place.context().with(Map.of(), UsedSecrets.of(place.context().build()));
        FilePath folder = Place.contains(context.workspace(), target) ? target : context.workspace();
        Checkout checkout = Checkout.verifyAfterwards(context, folder, runId);
        List<Recorded> added = DbtService.engine()
                .recorder(runId, context.host(), context::print)
                .record(
                        target.getRemote(),
                        startOnAgent(context),
                        Workspace.allSecrets(context.env(), context.secrets()),
                        place.taskSuffix(target.child("..")));
        if (added.isEmpty()) {
            context.print(Messages.Recording_Known(target.getRemote()) + "\n");
        }
        added.forEach(recorded -> context.print(summary(recorded, RunAction.urlOf(runId)) + "\n"));
        boolean failed = added.stream().anyMatch(one -> one.result().status() == InvocationResult.Status.FAILED);
        if (failed) {
            checkout.noteChanges();
        }
        return failed;
    }

    private static String summary(Recorded recorded, String url) {
        InvocationResult result = recorded.result();
        String line = result.built()
                ? Messages.Recording_Built(recorded.command(), result.nodes().size(), url)
                : Messages.Recording_NotBuilt(recorded.command(), url);
        return result.error() == null ? line : line + "\n" + result.error();
    }

    /** When the build began by the clock that dates the files. A small difference is only an error of measurement. */
    private static Instant startOnAgent(BuildContext context) throws IOException, InterruptedException {
        ClockDifference behind = context.node().getClockDifference();
        return Instant.ofEpochMilli(context.build().getStartTimeInMillis() - (behind.isDangerous() ? behind.diff : 0));
    }
}
