package io.jenkins.plugins.dbt.step;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import edu.umd.cs.findbugs.annotations.NonNull;
import edu.umd.cs.findbugs.annotations.SuppressFBWarnings;
import hudson.AbortException;
import hudson.model.Result;
import hudson.security.ACL;
import hudson.security.ACLContext;
import hudson.util.ClassLoaderSanityThreadFactory;
import hudson.util.DaemonThreadFactory;
import io.jenkins.plugins.dbt.core.run.Run;
import io.jenkins.plugins.dbt.core.run.Stop;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.Interruption;
import io.jenkins.plugins.dbt.service.RunAction;
import java.io.IOException;
import java.io.Serial;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import jenkins.model.Jenkins;
import org.jenkinsci.plugins.workflow.actions.WarningAction;
import org.jenkinsci.plugins.workflow.graph.FlowNode;
import org.jenkinsci.plugins.workflow.steps.FlowInterruptedException;
import org.jenkinsci.plugins.workflow.steps.StepContext;
import org.jenkinsci.plugins.workflow.steps.StepExecution;
import org.springframework.security.core.Authentication;

/**
 * Runs a step on a thread of its own. Unlike Pipeline's own class for that, it ends a stopped step only when the thread
 * has ended: otherwise the enclosing blocks would take away dbt's container and credentials while it cancels its queries.
 */
@SuppressFBWarnings(value = "SE_TRANSIENT_FIELD_NOT_RESTORED", justification = "The step fails when it is resumed")
final class ThreadedExecution extends StepExecution {
    @Serial
    private static final long serialVersionUID = 1L;

    private static final ThreadFactory THREADS = new ClassLoaderSanityThreadFactory(new DaemonThreadFactory());

    /** The step's work, which throws {@link InterruptedException} if it was stopped. */
    @FunctionalInterface
    interface Body {
        Object run(StepContext context) throws IOException, InterruptedException;
    }

    private final String name;
    private final transient Body body;

    @CheckForNull
    private transient volatile Thread thread;

    @CheckForNull
    private transient volatile Throwable stopCause;

    ThreadedExecution(StepContext context, String name, Body body) {
        super(context);
        this.name = name;
        this.body = body;
    }

    /** Marks the step, and so its stage, as well as the build. */
    static void markUnstable(StepContext context, String message) throws IOException, InterruptedException {
        Place.required(context, FlowNode.class)
                .addOrReplaceAction(new WarningAction(Result.UNSTABLE).withMessage(message));
        context.setResult(Result.UNSTABLE);
    }

    @Override
    public boolean start() {
        DbtService service = DbtService.get();
        Authentication builder = Jenkins.getAuthentication2();
        if (!service.isShuttingDown()) {
            Thread worker = THREADS.newThread(() -> work(service, builder));
            worker.setName(name + " " + getContext());
            thread = worker;
            worker.start();
        }
        return false;
    }

    /** A step that a shutdown has stopped stays open, so that the rest of the Pipeline runs after the restart. */
    private void work(DbtService service, Authentication builder) {
        Object result = null;
        Throwable failure = null;
        ACLContext user = ACL.as2(builder);
        try (user) {
            result = body.run(getContext());
        } catch (Throwable e) {
            failure = e;
        }
        thread = null;
        Thread.interrupted();
        if (service.isShuttingDown()) {
            return;
        }
        Throwable stop = stopCause;
        if (stop != null) {
            getContext().onFailure(stop);
        } else if (failure != null) {
            getContext().onFailure(failure instanceof InterruptedException ? whyStopped(failure) : failure);
        } else {
            getContext().onSuccess(result);
        }
    }

    /** For a step that nobody stopped, of a run that is stopping. */
    private Throwable whyStopped(Throwable interruption) {
        try {
            Run run = runId().flatMap(DbtService.engine().ledger().find()::run).orElse(null);
            if (run == null || run.stop() == null) {
                return interruption;
            }
            return run.stop() == Stop.CANCEL || run.stop() == Stop.SKIP
                    ? new FlowInterruptedException(Result.ABORTED, true, new Interruption(run.reason()))
                    : new AbortException(Messages.ThreadedExecution_Ended(name, run.error()));
        } catch (IOException | InterruptedException | RuntimeException e) {
            return e;
        }
    }

    private Optional<Long> runId() throws IOException, InterruptedException {
        return RunAction.claimedBy(Place.required(getContext(), hudson.model.Run.class));
    }

    @Override
    public void stop(@NonNull Throwable cause) {
        if (stopCause == null) {
            stopCause = cause;
        }
        Thread worker = thread;
        if (worker == null) {
            getContext().onFailure(cause);
        } else {
            worker.interrupt();
        }
    }

    /** After a crash the engine knows only of steps that had an invocation, and not of those that were waiting. */
    @Override
    public void onResume() {
        AbortException failure = new AbortException(Messages.ThreadedExecution_Restarted(name));
        try {
            runId().ifPresent(DbtService.engine().stopper()::noteShutdown);
        } catch (IOException | InterruptedException | RuntimeException e) {
            failure.addSuppressed(e);
        }
        getContext().onFailure(failure);
    }

    @Override
    public boolean blocksRestart() {
        return thread != null;
    }

    @Override
    public String getStatus() {
        return stopCause == null ? Messages.ThreadedExecution_Running() : Messages.ThreadedExecution_Stopping();
    }
}
