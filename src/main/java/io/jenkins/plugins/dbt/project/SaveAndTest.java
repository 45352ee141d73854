package io.jenkins.plugins.dbt.project;

import hudson.FilePath;
import hudson.slaves.WorkspaceList;
import io.jenkins.plugins.dbt.agent.BuildContext;
import io.jenkins.plugins.dbt.agent.DbtSetup;
import io.jenkins.plugins.dbt.core.host.Workspace;
import io.jenkins.plugins.dbt.core.run.ConnectionTest.Stage;
import io.jenkins.plugins.dbt.core.work.DbtChecks;
import io.jenkins.plugins.dbt.core.work.TestRecorder;
import io.jenkins.plugins.dbt.errand.Errand;
import io.jenkins.plugins.dbt.errand.Errands;
import io.jenkins.plugins.dbt.errand.Visit;
import io.jenkins.plugins.dbt.job.Connection;
import io.jenkins.plugins.dbt.job.DbtJob;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.People;
import io.jenkins.plugins.dbt.service.Projects;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/** One Save &amp; Test. It goes the way that a build goes, in a fresh workspace that it removes again. */
final class SaveAndTest implements Errand {
    private final DbtProject project;
    private final Connection connection;
    private final TestRecorder recorder;

    private SaveAndTest(DbtProject project, TestRecorder recorder) {
        this.project = project;
        this.recorder = recorder;
        connection = project.getConnection();
    }

    /** Tests the project's connection as it is now, in place of a test that is still going. */
    static void start(DbtProject project) {
        long id = Projects.sync(project).id();
        Errands.replace(new SaveAndTest(project, DbtService.engine().openTest(id, People.current())));
    }

    static Key keyOf(DbtProject project) {
        return new Key(project, "save-and-test");
    }

    @Override
    public Key key() {
        return keyOf(project);
    }

    @Override
    public String title() {
        return Messages.SaveAndTest_Title();
    }

    @Override
    public DbtJob job() {
        return project.standIn();
    }

    @Override
    public String label() {
        return connection.getLabel();
    }

    @Override
    public Duration limit() {
        return Duration.ofMinutes(30);
    }

    @Override
    public void print(String line) {
        recorder.print(line);
    }

    @Override
    public void failed(String cause) {
        recorder.abort(cause);
    }

    @Override
    public void run(Visit visit) throws IOException, InterruptedException {
        BuildContext context = visit.context();
        recorder.begin(Stage.REPOSITORY);
        try {
            context.workspace().deleteContents();
            String commit = ProjectCheckout.checkOut(connection, context);
            recorder.pass(Stage.REPOSITORY, Messages.SaveAndTest_Commit(commit.substring(0, 7)));
            recorder.begin(Stage.DBT);
            DbtSetup setup = connection.setup();
            // Installs dbt first and alone, so that a failure of that is told from one of the credentials.
            new DbtSetup(setup.projectDir(), null, null, setup.installation()).prepare(context, 0);
            checkWithCredentials(visit, setup);
        } finally {
            remove(context.workspace());
        }
        recorder.end();
    }

    private void checkWithCredentials(Visit visit, DbtSetup setup) throws IOException, InterruptedException {
        AtomicBoolean prepared = new AtomicBoolean();
        try {
            connection.withBindings(visit.context(), context -> {
                visit.maskWith(context.masker());
                Workspace workspace = setup.prepare(context, 0);
                visit.maskWith(workspace.masker());
                prepared.set(true);
                new DbtChecks(context.host(), workspace, recorder).run();
                return true;
            });
        } catch (IOException e) {
            if (prepared.get()) {
                throw e;
            }
            recorder.fail(Stage.PROFILE, visit.cause(e));
        }
    }

    /** The folder beside the workspace goes first, as a secret profile lies there. */
    private void remove(FilePath workspace) throws InterruptedException {
        try {
            for (FilePath folder : Arrays.asList(WorkspaceList.tempDir(workspace), workspace)) {
                Objects.requireNonNullElse(folder, workspace).deleteRecursive();
            }
        } catch (IOException e) {
            print(Messages.SaveAndTest_Left(workspace.getRemote(), e.getMessage()) + "\n");
        }
    }
}
