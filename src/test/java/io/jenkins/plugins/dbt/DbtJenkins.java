package io.jenkins.plugins.dbt;

import hudson.slaves.DumbSlave;
import hudson.slaves.EnvironmentVariablesNodeProperty;
import io.jenkins.plugins.dbt.job.Connection;
import io.jenkins.plugins.dbt.job.DbtJob;
import io.jenkins.plugins.dbt.job.Work;
import io.jenkins.plugins.dbt.testing.ApiClient;
import io.jenkins.plugins.dbt.testing.GitRepo;
import io.jenkins.plugins.dbt.testing.RealDbt;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jvnet.hudson.test.JenkinsRule;

/** Sets up a real Jenkins for a test: an agent with real dbt, jobs, and a client of the API. */
public final class DbtJenkins {
    public static final String LABEL = "dbt";

    private DbtJenkins() {}

    /** Connects an agent with dbt on its PATH, and takes away the controller's executors. */
    public static DumbSlave addAgent(JenkinsRule jenkins) throws Exception {
        jenkins.jenkins.setNumExecutors(0);
        DumbSlave agent = new DumbSlave(
                "agent",
                new File(jenkins.jenkins.getRootDir(), "agent").getPath(),
                jenkins.createComputerLauncher(null));
        agent.setLabelString(LABEL);
        agent.setNumExecutors(4);
        agent.setRetentionStrategy(hudson.slaves.RetentionStrategy.NOOP);
        agent.getNodeProperties()
                .add(new EnvironmentVariablesNodeProperty(RealDbt.env().entrySet().stream()
                        .map(variable ->
                                new EnvironmentVariablesNodeProperty.Entry(variable.getKey(), variable.getValue()))
                        .toList()));
        jenkins.jenkins.addNode(agent);
        jenkins.waitOnline(agent);
        return agent;
    }

    /** A repository with {@link RealDbt#project the tiny project} and these further files. */
    public static GitRepo repository(Path folder, Map<String, String> files) throws IOException {
        return GitRepo.of(RealDbt.project(folder, files), Map.of());
    }

    public static DbtJob addJob(JenkinsRule jenkins, String name, GitRepo repository, Work work) throws IOException {
        DbtJob job = jenkins.createProject(DbtJob.class, name);
        job.setConnection(new Connection(repository.url()));
        job.setWork(work);
        return job;
    }

    public static ApiClient api(JenkinsRule jenkins) throws IOException {
        return new ApiClient(jenkins.getURL().toString());
    }
}
