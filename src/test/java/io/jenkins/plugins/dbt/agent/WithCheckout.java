package io.jenkins.plugins.dbt.agent;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.cloudbees.plugins.credentials.Credentials;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.SystemCredentialsProvider;
import com.cloudbees.plugins.credentials.impl.UsernamePasswordCredentialsImpl;
import hudson.AbortException;
import hudson.EnvVars;
import hudson.FilePath;
import hudson.model.Node;
import hudson.model.Run;
import hudson.model.TaskListener;
import io.jenkins.plugins.dbt.testing.GitRepo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.jvnet.hudson.test.JenkinsRule;
import org.jvnet.hudson.test.junit.jupiter.WithJenkins;

/** A Jenkins with an agent, and for each test a repository and a workspace. */
@WithJenkins
abstract class WithCheckout {
    static JenkinsRule jenkins;
    static Node agent;
    static Run<?, ?> build;

    Path folder;
    Path files;
    FilePath workspace;
    GitRepo repo;

    @BeforeAll
    static void startAgent(JenkinsRule rule) throws Exception {
        jenkins = rule;
        agent = jenkins.createOnlineSlave();
        build = jenkins.buildAndAssertSuccess(jenkins.createFreeStyleProject());
    }

    @AfterAll
    static void stopJenkins() throws Exception {
        jenkins.after();
    }

    @BeforeEach
    void makeRepository(@TempDir Path temp) throws IOException {
        folder = temp;
        files = temp.resolve("workspace");
        workspace = new FilePath(agent.getChannel(), files.toString());
        repo = GitRepo.of(temp.resolve("shop"), Map.of("a.sql", "one", "b.sql", "one", "old/c.sql", "one"));
    }

    String checkout(String branch, String commit) throws IOException, InterruptedException {
        return checkout(new GitCheckout(repo.url(), branch, null), commit);
    }

    String checkout(GitCheckout checkout, String commit) throws IOException, InterruptedException {
        return checkout.checkout(build, workspace, commit, new EnvVars(), TaskListener.NULL);
    }

    AbstractThrowableAssert<?, ?> failureOf(String url, String branch, String credentialsId) {
        return assertThatThrownBy(() -> checkout(new GitCheckout(url, branch, credentialsId), null))
                .isInstanceOf(AbortException.class);
    }

    static Credentials store(CredentialsScope scope, String id, String password) throws Exception {
        Credentials credentials = new UsernamePasswordCredentialsImpl(scope, id, null, "jenkins", password);
        SystemCredentialsProvider.getInstance().getCredentials().add(credentials);
        return credentials;
    }
}
