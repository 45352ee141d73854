package io.jenkins.plugins.dbt.core.work;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.artifact.NodeResult;
import io.jenkins.plugins.dbt.core.artifact.Outcome;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.host.Host;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.Invoker;
import io.jenkins.plugins.dbt.core.invocation.Observer;
import io.jenkins.plugins.dbt.core.invocation.Request;
import io.jenkins.plugins.dbt.core.invocation.SqlTask;
import io.jenkins.plugins.dbt.core.process.StopMode;
import io.jenkins.plugins.dbt.core.schedule.NewData;
import io.jenkins.plugins.dbt.core.schedule.TableReading;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** One poll of a job's trigger tables, in a workspace that is ready. */
public final class TableReader {
    private final DatabaseFiles files;
    private final long jobId;
    private final Host host;
    private final Workspace workspace;
    private boolean onFile;

    public TableReader(DatabaseFiles files, long jobId, Host host, Workspace workspace) {
        this.files = files;
        this.jobId = jobId;
        this.host = host;
        this.workspace = workspace;
    }

    /**
     * Empty if the poll had to give way to a run. Until a job is known to be on DuckDB, dbt is told not to connect to
     * that, so the first poll of such a job takes a second process.
     *
     * @param context says which project, profile and target are meant
     */
    public Optional<TablePoller.Result> read(DbtCommand context, NewData schedule)
            throws IOException, InterruptedException {
        if (!files.isPolled(jobId)) {
            InvocationResult result = invoke(context, schedule, DatabaseFiles.ADAPTER);
            if (!onFile || result.status() != InvocationResult.Status.SUCCESS) {
                return Optional.of(answer(result, schedule));
            }
        }
        Optional<DatabaseFiles.Turn> granted = files.turn();
        if (granted.isEmpty()) {
            return Optional.empty();
        }
        InvocationResult result;
        DatabaseFiles.Turn turn = granted.get();
        try {
            result = invoke(context, schedule, null);
        } finally {
            turn.close();
        }
        return turn.isTakenAway() && result.status() == InvocationResult.Status.STOPPED
                ? Optional.empty()
                : Optional.of(answer(result, schedule));
    }

    private InvocationResult invoke(DbtCommand context, NewData schedule, @CheckForNull String skippedAdapter)
            throws IOException {
        Observer observer = new Observer() {
            @Override
            public void console(String text) {
                DatabaseFiles.adapterIn(text).ifPresent(adapter -> {
                    onFile = adapter.equals(DatabaseFiles.ADAPTER);
                    files.setPolled(jobId, onFile);
                });
            }

            /** A file's query ends with the process, and a run is waiting. A server's has to be cancelled. */
            @Override
            public StopMode stopMode() {
                return skippedAdapter == null ? StopMode.KILL : StopMode.GRACEFUL;
            }
        };
        return new Invoker(host, workspace, observer)
                .invoke(Request.of(context), SqlTask.poll(schedule.tables(), schedule.column(), skippedAdapter));
    }

    private static TablePoller.Result answer(InvocationResult result, NewData schedule) throws InterruptedException {
        if (result.status() == InvocationResult.Status.STOPPED) {
            throw new InterruptedException();
        }
        Map<String, TableReading> readings = new HashMap<>();
        List<String> errors = new ArrayList<>();
        for (int i = 0; i < schedule.tables().size(); i++) {
            String table = schedule.tables().get(i);
            NodeResult node = i < result.nodes().size() ? result.nodes().get(i) : null;
            if (node == null) {
                errors.add(Objects.requireNonNullElse(result.error(), Texts.text("work.tableNotRead", table)));
                break;
            } else if (node.outcome() == Outcome.OK) {
                readings.put(table, new TableReading(node.message(), Objects.requireNonNull(node.rowsAffected())));
            } else {
                errors.add(node.message());
            }
        }
        return new TablePoller.Result(readings, errors.isEmpty() ? null : String.join("\n", errors));
    }
}
