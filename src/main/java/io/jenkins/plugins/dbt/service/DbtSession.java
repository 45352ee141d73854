package io.jenkins.plugins.dbt.service;

import hudson.AbortException;
import io.jenkins.plugins.dbt.agent.BuildContext;
import io.jenkins.plugins.dbt.agent.DbtSetup;
import io.jenkins.plugins.dbt.agent.GitCheckout;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.engine.Engine;
import io.jenkins.plugins.dbt.core.host.Masker;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.Change;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.sharing.Admission;
import io.jenkins.plugins.dbt.core.sharing.Footprint;
import io.jenkins.plugins.dbt.core.work.RunInvoker;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import jenkins.model.Jenkins;

/**
 * A build's use of dbt, from its turn under the limits to the removal of its secret profile. The job type, the build
 * step and {@code dbtRun} all go through one. Interrupting the thread stops dbt.
 */
public final class DbtSession {

    /** What to do while dbt is at hand. */
    @FunctionalInterface
    public interface Work {
        InvocationResult run(RunInvoker invoker, Workspace workspace, int lane)
                throws IOException, InterruptedException;
    }

    private DbtSession() {}

    /** The claim that a dbt job's build holds from the moment it leaves the queue, and corrects after its checkout. */
    public static Admission.Claim claimOf(PlannedJob job, long runId, Optional<Footprint> footprint) {
        return new Admission.Claim(runId, "build", job.concurrencyGroup().orElse(null), footprint.orElse(null));
    }

    /** @throws AbortException with the cause, which the run gets too, if dbt cannot be set up */
    public static InvocationResult run(BuildContext context, DbtSetup setup, Admission.Claim claim, Work work)
            throws IOException, InterruptedException {
        Sessions sessions = DbtService.get().sessions();
        String place =
                context.node().getNodeName() + ":" + setup.project(context).getRemote();
        Sessions.Entry entry = sessions.add(claim.runId(), place);
        try {
            DbtService.engine().admission().acquire(claim, reason -> context.print(reason + "\n"));
            DbtService.get().orphans().enter(entry, claim.group(), context);
            return runAdmitted(context.with(linkVariables(claim.runId()), List.of()), setup, entry, work);
        } catch (BadInputException e) {
            throw new AbortException(context.masker().mask(e.getMessage()));
        } finally {
            DbtService.get().orphans().leave(entry);
            // A dbt job holds on until its run has ended, when it is known whether dbt may have outlived it.
            if (!(context.build().getParent() instanceof PlannedJob)) {
                release(claim::equals);
            }
            sessions.remove(entry);
        }
    }

    private static InvocationResult runAdmitted(BuildContext context, DbtSetup setup, Sessions.Entry entry, Work work)
            throws IOException, InterruptedException {
        Engine engine = DbtService.engine();
        engine.ledger()
                .runs()
                .setAgent(entry.runId(), context.node().getSelfLabel().getName());
        try {
            Workspace workspace = setup.prepare(context, entry.lane());
            return work.run(engine.invoker(entry.runId(), context.host(), context::print), workspace, entry.lane());
        } finally {
            try {
                setup.cleanUp(context, entry.lane());
            } catch (IOException e) {
                context.print(Messages.DbtSession_ProfileLeft(e.getMessage()) + "\n");
            }
        }
    }

    /** The names by which Elementary and similar packages link their reports back to a run. */
    private static Map<String, String> linkVariables(long runId) {
        return Map.of(
                "ORCHESTRATOR", "jenkins",
                "JOB_RUN_ID", Long.toString(runId),
                "JOB_RUN_URL", RunAction.urlOf(runId));
    }

    static void release(Predicate<Admission.Claim> which) {
        if (DbtService.engine().admission().release(which)) {
            Jenkins.get().getQueue().scheduleMaintenance();
        }
    }

    /** Stores the commits since the job's last success, which the page of a failed run shows. */
    public static void noteChanges(BuildContext context, long runId) throws InterruptedException {
        Ledger ledger = DbtService.engine().ledger();
        Run run = ledger.find().existing(runId);
        String commit = run.commit();
        Optional<String> good = ledger.find().lastSuccess(run.jobId()).map(Run::commit);
        if (commit != null && good.isPresent()) {
            Masker masker = context.masker();
            List<Change> changes =
                    GitCheckout.changes(context.workspace(), good.get(), commit, context.listener()).stream()
                            .map(change -> new Change(
                                    change.commit(), change.author(), masker.mask(change.message()), change.at()))
                            .toList();
            ledger.runs().setChanges(runId, changes);
        }
    }
}
