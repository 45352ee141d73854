package io.jenkins.plugins.dbt.core.work;

import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Intent;
import io.jenkins.plugins.dbt.core.command.Window;
import io.jenkins.plugins.dbt.core.host.Host;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.invocation.InvocationResult;
import io.jenkins.plugins.dbt.core.invocation.Invoker;
import io.jenkins.plugins.dbt.core.invocation.Observer;
import io.jenkins.plugins.dbt.core.invocation.Request;
import io.jenkins.plugins.dbt.core.lineage.Graph;
import io.jenkins.plugins.dbt.core.process.DebugReport;
import io.jenkins.plugins.dbt.core.run.ConnectionTest.Stage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The stages of Save &amp; Test that run dbt. Three processes serve five stages: {@code deps} shows that dbt starts and
 * installs the packages, {@code debug} reads the profile and connects, and {@code parse} leaves the graph.
 */
public final class DbtChecks {
    private static final Pattern VERSION = Pattern.compile("Running with dbt=(\\S+)");

    private final Host host;
    private final Workspace workspace;
    private final TestRecorder recorder;

    public DbtChecks(Host host, Workspace workspace, TestRecorder recorder) {
        this.host = host;
        this.workspace = workspace;
        this.recorder = recorder;
    }

    /** Goes on as far as it can: a warehouse that is down does not keep dbt from parsing. */
    public void run() throws IOException, InterruptedException {
        if (checkDbtAndPackages() && checkProfileAndWarehouse()) {
            parse();
        }
    }

    private boolean checkDbtAndPackages() throws IOException, InterruptedException {
        InvocationResult result = invoke(
                DbtCommand.parse("deps"),
                text -> VERSION.matcher(text).results().forEach(version -> dbtStarted(version.group(1))));
        String error = result.error();
        if (error != null && result.dbtVersion() == null) {
            recorder.fail(Stage.DBT, error);
            return false;
        }
        dbtStarted(Objects.toString(result.dbtVersion(), ""));
        if (error != null) {
            recorder.fail(Stage.PACKAGES, error);
            return false;
        }
        recorder.pass(Stage.PACKAGES, Texts.text("work.check.packagesUpToDate"));
        return true;
    }

    private void dbtStarted(String version) {
        recorder.pass(Stage.DBT, Texts.text("work.check.dbtVersion", version));
        recorder.begin(Stage.PACKAGES);
    }

    private boolean checkProfileAndWarehouse() throws IOException, InterruptedException {
        DebugReport report = new DebugReport();
        recorder.begin(Stage.PROFILE);
        InvocationResult result = invoke(new Intent(DbtCommand.parse("parse")).connectionTest(), text -> {
            report.add(text);
            if (report.hasProfile()) {
                recorder.pass(Stage.PROFILE, describe(report, "adapter type"));
                recorder.begin(Stage.WAREHOUSE);
            }
        });
        String error = result.error();
        if (error == null || report.isConnected()) {
            recorder.pass(Stage.PROFILE, null);
            recorder.pass(Stage.WAREHOUSE, describe(report, "database", "schema"));
            return true;
        }
        recorder.fail(
                report.hasProfile() ? Stage.WAREHOUSE : Stage.PROFILE,
                report.failure().orElse(error));
        return report.hasProfile();
    }

    private static String describe(DebugReport report, String... names) {
        return Stream.of(names).flatMap(name -> report.value(name).stream()).collect(Collectors.joining("."));
    }

    private void parse() throws IOException, InterruptedException {
        AtomicReference<String> lastSaid = new AtomicReference<>("");
        recorder.begin(Stage.PARSE);
        InvocationResult result = invoke(DbtCommand.parse("parse"), lastSaid::set);
        Graph graph = result.graph();
        if (result.error() == null && graph != null) {
            long models = graph.nodes().stream()
                    .filter(node -> node.type().equals("model"))
                    .count();
            recorder.keep(graph);
            recorder.pass(
                    Stage.PARSE,
                    models == 1 ? Texts.text("work.check.model") : Texts.text("work.check.models", models));
        } else {
            // Why a manifest was passed over is the last thing that an invocation says.
            String cause = Objects.requireNonNullElse(
                    result.error(),
                    Texts.text("work.check.noManifest", lastSaid.get().strip()));
            recorder.keepLastGraph(cause);
            recorder.fail(Stage.PARSE, cause);
        }
    }

    /** Gives dbt the last hour as its window, since a project may read the slot's variables while it is parsed. */
    private InvocationResult invoke(DbtCommand command, Consumer<String> reader)
            throws IOException, InterruptedException {
        Observer observer = new Observer() {
            @Override
            public void console(String text) {
                recorder.print(text);
                reader.accept(text);
            }
        };
        Instant now = recorder.now();
        recorder.print("$ " + command.display() + "\n");
        InvocationResult result = new Invoker(host, workspace, observer)
                .invoke(new Request(command, new Window(now.minus(Duration.ofHours(1)), now), false, null, 0));
        if (result.status() == InvocationResult.Status.STOPPED) {
            throw new InterruptedException();
        }
        return result;
    }
}
