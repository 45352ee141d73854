package io.jenkins.plugins.dbt.agent;

import com.cloudbees.plugins.credentials.CredentialsProvider;
import com.cloudbees.plugins.credentials.common.StandardUsernameCredentials;
import com.cloudbees.plugins.credentials.domains.URIRequirementBuilder;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.AbortException;
import hudson.EnvVars;
import hudson.FilePath;
import hudson.Util;
import hudson.model.Run;
import hudson.model.TaskListener;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.run.Change;
import java.io.IOException;
import java.util.List;
import jenkins.util.SystemProperties;
import org.jenkinsci.plugins.gitclient.Git;
import org.jenkinsci.plugins.gitclient.GitClient;
import org.jenkinsci.plugins.gitclient.JGitTool;

/** Brings a workspace to a commit of a repository. It uses JGit, so the agent needs no git. */
public final class GitCheckout {
    /** The Git plugin's switch, so that an administrator decides this once for both. */
    static final String ALLOW_LOCAL_CHECKOUT = "hudson.plugins.git.GitSCM.ALLOW_LOCAL_CHECKOUT";

    private final String url;

    @CheckForNull
    private final String branch;

    @CheckForNull
    private final String credentialsId;

    /** @param branch a branch, a tag or a full ref; blank for the repository's default branch */
    public GitCheckout(String url, @CheckForNull String branch, @CheckForNull String credentialsId) {
        this.url = Util.fixNull(url);
        this.branch = Util.fixEmptyAndTrim(branch);
        this.credentialsId = Util.fixEmptyAndTrim(credentialsId);
    }

    /**
     * Makes the tracked files exactly those of the commit, and leaves untracked ones, such as dbt's caches, alone.
     *
     * @param commit the commit to use, whatever the branch is at; blank for the head of the branch
     * @return the full id of the commit
     * @throws AbortException with the cause, when the commit cannot be had
     */
    public String checkout(
            Run<?, ?> build, FilePath workspace, @CheckForNull String commit, EnvVars env, TaskListener listener)
            throws IOException, InterruptedException {
        GitUrl remote = remote(workspace);
        GitClient git = Git.with(TaskListener.NULL, env)
                .in(workspace)
                .using(JGitTool.MAGIC_EXENAME)
                .getClient();
        if (credentialsId != null) {
            git.addCredentials(remote.uri().toString(), credentials(credentialsId, build, remote));
        }
        return workspace.act(new CheckoutOnAgent(
                new GitRemote(git, remote, credentialsId), branch, Util.fixEmptyAndTrim(commit), listener));
    }

    private GitUrl remote(FilePath workspace) throws AbortException {
        GitUrl remote;
        try {
            remote = GitUrl.parse(url);
        } catch (BadInputException e) {
            throw new AbortException(e.getMessage());
        }
        if (remote.isLocal() && !workspace.isRemote() && !SystemProperties.getBoolean(ALLOW_LOCAL_CHECKOUT)) {
            throw new AbortException(
                    "The Git URL " + remote + " is a folder on the controller, which a job may not read."
                            + " Use a remote URL or an agent, or set the system property " + ALLOW_LOCAL_CHECKOUT
                            + " to true.");
        }
        return remote;
    }

    private static StandardUsernameCredentials credentials(String id, Run<?, ?> build, GitUrl remote)
            throws AbortException {
        StandardUsernameCredentials credentials = CredentialsProvider.findCredentialById(
                id,
                StandardUsernameCredentials.class,
                build,
                URIRequirementBuilder.fromUri(remote.toString()).build());
        if (credentials == null || !GitClient.CREDENTIALS_MATCHER.matches(credentials)) {
            throw new AbortException(
                    "The Git credentials \"" + id + "\" do not exist, or this job may not use them for " + remote
                            + ". Choose a username with a password or with an SSH key.");
        }
        return CredentialsProvider.track(build, credentials);
    }

    /**
     * The commits that {@code toCommit} has and {@code fromCommit} has not: the newest 50, newest first. Empty when the
     * workspace does not know {@code fromCommit}.
     */
    public static List<Change> changes(
            FilePath workspace, @CheckForNull String fromCommit, String toCommit, TaskListener listener)
            throws InterruptedException {
        if (fromCommit == null || fromCommit.equals(toCommit)) {
            return List.of();
        }
        try {
            return workspace.act(new ChangesOnAgent(fromCommit, toCommit));
        } catch (IOException e) {
            listener.getLogger().println("The commits since " + fromCommit + " cannot be listed: " + e.getMessage());
            return List.of();
        }
    }
}
