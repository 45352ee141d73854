package io.jenkins.plugins.dbt.step;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.Extension;
import hudson.FilePath;
import hudson.model.TaskListener;
import hudson.model.listeners.RunListener;
import hudson.model.listeners.SCMListener;
import hudson.scm.SCM;
import hudson.scm.SCMRevisionState;
import hudson.slaves.WorkspaceList;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.PlannedJob;
import io.jenkins.plugins.dbt.service.RunAction;
import java.io.File;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Follows the checkouts of a run's build, which are all that is known of its code if it only has {@code sh 'dbt'}. */
@Extension
public final class CodeWatcher extends SCMListener {
    @Override
    public void onCheckout(
            hudson.model.Run<?, ?> build,
            SCM scm,
            FilePath workspace,
            TaskListener listener,
            @CheckForNull File changelog,
            @CheckForNull SCMRevisionState baseline) {
        Run run = runOf(build).orElse(null);
        if (run == null || workspace.getRemote().contains(WorkspaceList.COMBINATOR + "libs")) {
            return;
        }
        Map<String, String> variables = new HashMap<>();
        scm.buildEnvironment(build, variables);
        String commit = variables.get("GIT_COMMIT");
        PinnedCommit pin = build.getAction(PinnedCommit.class);
        if (commit == null || (pin == null ? run.commit() != null : pin.isCheckedOut())) {
            return;
        }
        DbtService.engine().ledger().runs().setCommit(run.id(), commit);
        if (pin != null && commit.equals(pin.commit())) {
            pin.noteCheckedOut();
        } else if (pin != null) {
            listener.getLogger().println(Messages.CodeWatcher_OtherCheckout(commit, pin.commit()));
        }
    }

    private static Optional<Run> runOf(hudson.model.Run<?, ?> build) {
        return RunAction.claimedBy(build)
                .filter(runId -> !(build.getParent() instanceof PlannedJob))
                .flatMap(runId -> DbtService.engine().ledger().find().run(runId));
    }

    /** Says how far a rerun or retry has the code of its original. It comes after the build has claimed its run. */
    @Extension(ordinal = -1)
    public static final class Announcer extends RunListener<hudson.model.Run<?, ?>> {
        @Override
        public void onStarted(hudson.model.Run<?, ?> build, TaskListener listener) {
            runOf(build).flatMap(Announcer::promise).ifPresent(listener.getLogger()::println);
        }

        private static Optional<String> promise(Run run) {
            Ledger ledger = DbtService.engine().ledger();
            return Optional.ofNullable(run.rerunOf())
                    .flatMap(ledger.find()::run)
                    .map(original -> {
                        String number = Long.toString(original.id());
                        if (run.commit() != null) {
                            return Messages.CodeWatcher_Same(number, run.commit());
                        }
                        return original.commit() == null
                                ? Messages.CodeWatcher_Unknown(number)
                                : Messages.CodeWatcher_Current(number);
                    });
        }
    }
}
