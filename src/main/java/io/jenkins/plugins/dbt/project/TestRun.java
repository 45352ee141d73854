package io.jenkins.plugins.dbt.project;

import hudson.AbortException;
import hudson.FilePath;
import hudson.console.ConsoleNote;
import hudson.console.LineTransformationOutputStream;
import hudson.model.Computer;
import hudson.model.Node;
import hudson.model.TaskListener;
import hudson.slaves.WorkspaceList;
import hudson.util.StreamTaskListener;
import io.jenkins.plugins.dbt.agent.BuildContext;
import io.jenkins.plugins.dbt.agent.DbtSetup;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.engine.DbtChecks;
import io.jenkins.plugins.dbt.core.engine.TestRecorder;
import io.jenkins.plugins.dbt.core.invocation.Masker;
import io.jenkins.plugins.dbt.core.invocation.Workspace;
import io.jenkins.plugins.dbt.core.run.ConnectionTest.Stage;
import io.jenkins.plugins.dbt.job.Connection;
import io.jenkins.plugins.dbt.job.DbtBuild;
import io.jenkins.plugins.dbt.job.DbtJob;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/** One Save &amp; Test on an agent. It goes the way that a build goes, in a fresh workspace that it removes again. */
final class TestRun {
    private final DbtJob standIn;
    private final Connection connection;
    private final TestRecorder recorder;
    private final TaskListener listener = new StreamTaskListener(new Log(), StandardCharsets.UTF_8);

    /** Learns more secrets as the test goes on. Output of the agent arrives on other threads. */
    private volatile Masker masker = new Masker(List.of());

    TestRun(DbtJob standIn, Connection connection, TestRecorder recorder) {
        this.standIn = standIn;
        this.connection = connection;
        this.recorder = recorder;
    }

    void runOn(Computer computer) {
        try {
            recorder.begin(Stage.REPOSITORY);
            Node node = computer.getNode();
            FilePath folder = node == null ? null : node.getWorkspaceFor(standIn);
            if (folder == null) {
                throw new AbortException(Messages.TestRun_Offline());
            }
            try (WorkspaceList.Lease lease = computer.getWorkspaceList().allocate(folder)) {
                runIn(node, lease.path);
            }
            recorder.end();
        } catch (InterruptedException e) {
            recorder.abort(Messages.TestTask_Cancelled());
        } catch (IOException | RuntimeException e) {
            recorder.abort(cause(e));
        }
    }

    private void runIn(Node node, FilePath workspace) throws IOException, InterruptedException {
        try {
            workspace.deleteRecursive();
            workspace.mkdirs();
            BuildContext context = BuildContext.of(
                    DbtBuild.standIn(standIn, node, workspace), node.createLauncher(listener), listener);
            masker = context.masker();
            checkRepository(context);
            recorder.begin(Stage.DBT);
            DbtSetup setup = connection.setup();
            // Installs dbt first and alone, so that a failure of that is told from one of the credentials.
            new DbtSetup(setup.projectDir(), null, null, setup.installation()).prepare(context, 0);
            checkWithCredentials(context, setup);
        } finally {
            remove(workspace);
        }
    }

    private void checkRepository(BuildContext context) throws IOException, InterruptedException {
        connection.validated();
        String commit = connection.checkOut(context.build(), context.workspace(), null, context.env(), listener);
        if (!connection.setup().project(context).child("dbt_project.yml").exists()) {
            throw new AbortException(
                    connection.getProjectDir() == null
                            ? Messages.TestRun_NoProjectAtTop()
                            : Messages.TestRun_NoProject(connection.getProjectDir()));
        }
        recorder.pass(Stage.REPOSITORY, Messages.TestRun_Commit(commit.substring(0, 7)));
    }

    private void checkWithCredentials(BuildContext unbound, DbtSetup setup) throws IOException, InterruptedException {
        AtomicBoolean prepared = new AtomicBoolean();
        try {
            connection.withBindings(unbound, context -> {
                masker = context.masker();
                Workspace workspace = setup.prepare(context, 0);
                masker = workspace.masker();
                prepared.set(true);
                new DbtChecks(context.host(), workspace, recorder).run();
                return true;
            });
        } catch (IOException e) {
            if (prepared.get()) {
                throw e;
            }
            recorder.fail(Stage.PROFILE, cause(e));
        }
    }

    /** The folder beside the workspace goes first, as a secret profile lies there. */
    private void remove(FilePath workspace) throws InterruptedException {
        try {
            for (FilePath folder : Arrays.asList(WorkspaceList.tempDir(workspace), workspace)) {
                Objects.requireNonNullElse(folder, workspace).deleteRecursive();
            }
        } catch (IOException e) {
            listener.getLogger().println(Messages.TestRun_Left(workspace.getRemote(), e.getMessage()));
        }
    }

    private String cause(Exception failure) {
        boolean worded = failure instanceof IOException || failure instanceof BadInputException;
        return masker.mask(worded && failure.getMessage() != null ? failure.getMessage() : failure.toString());
    }

    private final class Log extends LineTransformationOutputStream {
        @Override
        protected void eol(byte[] line, int length) {
            recorder.print(masker.mask(ConsoleNote.removeNotes(new String(line, 0, length, StandardCharsets.UTF_8))));
        }
    }
}
