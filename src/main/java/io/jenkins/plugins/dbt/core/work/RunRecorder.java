package io.jenkins.plugins.dbt.core.work;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.host.Host;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.Observer;
import io.jenkins.plugins.dbt.core.invocation.Recorded;
import io.jenkins.plugins.dbt.core.invocation.Recorder;
import io.jenkins.plugins.dbt.core.ledger.Ledger;
import io.jenkins.plugins.dbt.core.run.Invocation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Makes an invocation of a run from the artifacts of a dbt that something else ran. */
public final class RunRecorder {
    private final Ledger ledger;
    private final Clock clock;
    private final long runId;
    private final Host host;
    private final Consumer<String> console;

    /** Holds the gzipped artifacts until it is known whether they are new. */
    private record Inbox(Consumer<String> notes, Map<String, ByteArrayOutputStream> artifacts) implements Observer {
        @Override
        public void console(String text) {
            notes.accept(text);
        }

        @Override
        public OutputStream artifact(String name) {
            return artifacts.computeIfAbsent(name, absent -> new ByteArrayOutputStream());
        }
    }

    public RunRecorder(Ledger ledger, Clock clock, long runId, Host host, Consumer<String> console) {
        this.ledger = ledger;
        this.clock = clock;
        this.runId = runId;
        this.host = host;
        this.console = console;
    }

    /**
     * Takes the arguments of {@link Recorder#record}.
     *
     * @param where ends the name of each task, and tells the project
     * @return the invocations that the run did not have yet
     */
    public List<Recorded> record(String targetDir, Instant notBefore, List<String> secrets, String where)
            throws IOException, InterruptedException {
        Inbox inbox = new Inbox(console, new HashMap<>());
        List<Recorded> added = new ArrayList<>();
        for (Recorded recorded : Recorder.record(host, targetDir, notBefore, secrets, inbox)) {
            Optional<Invocation> invocation = ledger.transaction(() -> open(recorded, where));
            if (invocation.isPresent()) {
                InvocationRecorder recorder = new InvocationRecorder(ledger, clock, invocation.get(), console);
                for (String name : recorded.result().artifacts()) {
                    try (OutputStream out = recorder.artifact(name)) {
                        inbox.artifacts().get(name).writeTo(out);
                    }
                }
                recorder.close(recorded.result());
                added.add(recorded);
            }
        }
        return added;
    }

    /** Adds an attempt at a task that ended before dbt could start, so that the run fails unless a later one succeeds. */
    public void recordUnstarted(
            String task, String command, InvocationResult.Status status, @CheckForNull String error) {
        ledger.change(() ->
                InvocationRecorder.abandon(ledger, ledger.invocations().open(runId, task, command), status, error));
    }

    private Optional<Invocation> open(Recorded recorded, String where) {
        String dbtId = recorded.dbtInvocationId();
        if (ledger.invocations().hasDbtInvocation(runId, dbtId)) {
            return Optional.empty();
        }
        // Artifacts tell too little of a command to take it for a second attempt, which would hide the first's failure.
        Invocation invocation =
                ledger.invocations().open(runId, Invocation.RECORDED + dbtId + where, recorded.command());
        ledger.invocations().setDbtInvocationId(invocation.id(), dbtId);
        ledger.invocations().setStarted(invocation.id(), recorded.startedAt());
        ledger.invocations().setFinished(invocation.id(), recorded.finishedAt());
        return Optional.of(invocation);
    }
}
