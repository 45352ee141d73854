package io.jenkins.plugins.dbt.step;

import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.SecretBytes;
import com.cloudbees.plugins.credentials.SystemCredentialsProvider;
import com.fasterxml.jackson.databind.JsonNode;
import edu.umd.cs.findbugs.annotations.SuppressFBWarnings;
import hudson.model.Result;
import hudson.model.Run;
import hudson.plugins.git.BranchSpec;
import hudson.plugins.git.GitSCM;
import hudson.slaves.DumbSlave;
import hudson.util.Secret;
import io.jenkins.plugins.dbt.DbtJenkins;
import io.jenkins.plugins.dbt.service.DbtService;
import io.jenkins.plugins.dbt.service.RunAction;
import io.jenkins.plugins.dbt.testing.ApiClient;
import io.jenkins.plugins.dbt.testing.Eventually;
import io.jenkins.plugins.dbt.testing.GitRepo;
import io.jenkins.plugins.dbt.testing.RealDbt;
import io.jenkins.plugins.dbt.testing.TestClock;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jenkins.branch.BranchSource;
import jenkins.plugins.git.GitSCMSource;
import jenkins.plugins.git.traits.BranchDiscoveryTrait;
import jenkins.scm.impl.trait.WildcardSCMHeadFilterTrait;
import org.jenkinsci.plugins.plaincredentials.impl.FileCredentialsImpl;
import org.jenkinsci.plugins.plaincredentials.impl.StringCredentialsImpl;
import org.jenkinsci.plugins.workflow.cps.CpsFlowDefinition;
import org.jenkinsci.plugins.workflow.cps.CpsScmFlowDefinition;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.jenkinsci.plugins.workflow.multibranch.WorkflowMultiBranchProject;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.junit.jupiter.WithJenkins;

/** One Jenkins with an agent for all the tests of a class, each of which uses jobs of its own. */
@Tag("slow")
@WithJenkins
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class WithPipelines {
    protected final TestClock clock =
            TestClock.runningFrom(Clock.systemUTC().instant().toString());
    protected JenkinsRule jenkins;
    protected DumbSlave agent;
    protected ApiClient api;

    protected WithPipelines() {
        DbtService.useClock(clock);
    }

    @BeforeAll
    @SuppressFBWarnings(value = "ST_WRITE_TO_STATIC_FROM_INSTANCE_METHOD", justification = "The Git plugin's switch")
    void startJenkins(JenkinsRule rule) throws Exception {
        GitSCM.ALLOW_LOCAL_CHECKOUT = true;
        jenkins = rule;
        jenkins.jenkins.setQuietPeriod(0);
        agent = DbtJenkins.addAgent(jenkins);
        api = DbtJenkins.api(jenkins);
    }

    @AfterAll
    @SuppressFBWarnings(value = "ST_WRITE_TO_STATIC_FROM_INSTANCE_METHOD", justification = "The Git plugin's switch")
    void stopJenkins() throws Exception {
        GitSCM.ALLOW_LOCAL_CHECKOUT = false;
        DbtService.useClock(Clock.systemUTC());
        jenkins.after();
    }

    /** A job with a sandboxed script. */
    protected WorkflowJob pipeline(String name, String script) throws Exception {
        WorkflowJob job = jenkins.createProject(WorkflowJob.class, name);
        job.setDefinition(new CpsFlowDefinition(script, true));
        return job;
    }

    /** A job whose steps run on the agent, in a workspace that has the tiny project and these files. */
    protected WorkflowJob inProject(String name, Map<String, String> files, String steps) throws Exception {
        RealDbt.project(workspace(name), files);
        return pipeline(name, "node('dbt') {\n" + steps + "\n}");
    }

    protected static WorkflowJob fromGit(WorkflowJob job, GitRepo repository, String jenkinsfile) {
        CpsScmFlowDefinition definition = new CpsScmFlowDefinition(scm(repository), jenkinsfile);
        definition.setLightweight(true);
        job.setDefinition(definition);
        return job;
    }

    protected static GitSCM scm(GitRepo repository) {
        return new GitSCM(
                GitSCM.createRepoList(repository.url(), null),
                List.of(new BranchSpec("*/main")),
                null,
                null,
                List.of());
    }

    /** Has the project find the branches whose names match, each of which then builds once. */
    protected static WorkflowMultiBranchProject scan(
            WorkflowMultiBranchProject project, GitRepo repository, String branches) throws Exception {
        GitSCMSource source = new GitSCMSource(repository.url());
        source.setTraits(List.of(new BranchDiscoveryTrait(), new WildcardSCMHeadFilterTrait(branches, "")));
        project.getSourcesList().add(new BranchSource(source));
        Objects.requireNonNull(project.scheduleBuild2(0)).getFuture().get();
        return project;
    }

    protected WorkflowRun firstBuild(WorkflowMultiBranchProject project, String branch) throws Exception {
        WorkflowJob job = Objects.requireNonNull(project.getItem(branch));
        return jenkins.waitForCompletion(Eventually.get("a build of " + branch, job::getFirstBuild, Objects::nonNull));
    }

    protected Path workspace(String job) {
        return Path.of(agent.getRemoteFS(), "workspace", job);
    }

    protected Path newFolder(String name) throws IOException {
        return Files.createDirectories(jenkins.jenkins.getRootDir().toPath().resolve("test-" + name));
    }

    protected WorkflowRun build(Result expected, WorkflowJob job) throws Exception {
        return jenkins.buildAndAssertStatus(expected, job);
    }

    protected static WorkflowRun start(WorkflowJob job) throws Exception {
        return Objects.requireNonNull(job.scheduleBuild2(0)).waitForStart();
    }

    /** Waits until the build has a run. */
    protected static long runId(Run<?, ?> build) throws Exception {
        return Eventually.get("a run of " + build, () -> RunAction.claimedBy(build), Optional::isPresent)
                .orElseThrow();
    }

    /** Waits for the end of the build's run. */
    protected JsonNode run(Run<?, ?> build) throws Exception {
        return api.finished(runId(build));
    }

    protected static String text(JsonNode object, String field) {
        return object.path(field).asText();
    }

    protected static String log(Run<?, ?> build) throws IOException {
        return JenkinsRule.getLog(build);
    }

    protected static void addSecretText(String id, String text) {
        SystemCredentialsProvider.getInstance()
                .getCredentials()
                .add(new StringCredentialsImpl(CredentialsScope.GLOBAL, id, "", Secret.fromString(text)));
    }

    protected static void addSecretFile(String id, String text) {
        SecretBytes bytes = SecretBytes.fromRawBytes(text.getBytes(StandardCharsets.UTF_8));
        SystemCredentialsProvider.getInstance()
                .getCredentials()
                .add(new FileCredentialsImpl(CredentialsScope.GLOBAL, id, "", "profiles.yml", bytes));
    }
}
