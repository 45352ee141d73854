package io.jenkins.plugins.dbt.step;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.AbortException;
import hudson.FilePath;
import io.jenkins.plugins.dbt.agent.BuildContext;
import io.jenkins.plugins.dbt.agent.GitHead;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.DbtSession;
import java.io.IOException;

/**
 * The code that a step finds in its workspace.
 *
 * @param head null if that is no Git checkout
 */
record Checkout(
        BuildContext context, long runId, @CheckForNull GitHead head) {
    /**
     * Gives the run the commit of its first step, which knows better than a checkout what dbt runs.
     *
     * @throws AbortException if the run is to repeat a commit, and the folder may hold other code
     */
    static Checkout verify(BuildContext context, FilePath folder, long runId) throws IOException, InterruptedException {
        return verify(context, folder, runId, false);
    }

    /** For a dbt that has run already, so that the run shows the commit that it did use even if that is refused. */
    static Checkout verifyAfterwards(BuildContext context, FilePath folder, long runId)
            throws IOException, InterruptedException {
        return verify(context, folder, runId, true);
    }

    private static Checkout verify(BuildContext context, FilePath folder, long runId, boolean hasRun)
            throws IOException, InterruptedException {
        FilePath top = Place.contains(context.workspace(), folder) ? context.workspace() : folder;
        GitHead head = GitHead.of(folder, top).orElse(null);
        Ledger ledger = DbtService.engine().ledger();
        PinnedCommit pin = context.build().getAction(PinnedCommit.class);
        if (pin != null) {
            ledger.runs().setCommit(runId, hasRun && head != null ? head.commit() : pin.commit());
            // Files that are unstashed have no commit of their own, and are taken for those of the build's checkout.
            if (head == null && !pin.isCheckedOut()) {
                throw new AbortException(Messages.Checkout_Unknown(pin.commit(), folder.getRemote()));
            } else if (head != null && !head.commit().equals(pin.commit())) {
                throw new AbortException(Messages.Checkout_Other(pin.commit(), head.checkout(), head.commit()));
            }
        } else if (head != null && ledger.invocations().of(runId).all().isEmpty()) {
            ledger.runs().setCommit(runId, head.commit());
        }
        return new Checkout(context, runId, head);
    }

    /** Stores the commits since the job's last success. */
    void noteChanges() throws InterruptedException {
        if (head != null) {
            DbtSession.noteChanges(
                    new BuildContext(
                            context.build(),
                            context.workspace().child(head.checkout()),
                            context.launcher(),
                            context.listener(),
                            context.env(),
                            context.secrets()),
                    runId);
        }
    }
}
