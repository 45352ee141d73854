package io.jenkins.plugins.dbt.agent;

import com.cloudbees.plugins.credentials.CredentialsProvider;
import com.cloudbees.plugins.credentials.common.StandardUsernameCredentials;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jenkins.util.SystemProperties;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.Repository;
import org.jenkinsci.plugins.gitclient.Git;
import org.jenkinsci.plugins.gitclient.GitClient;
import org.jenkinsci.plugins.gitclient.GitURIRequirementsBuilder;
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
     * Submodules follow, to any depth.
     *
     * @param commit the commit to use, whatever the branch is at; blank for the head of the branch
     * @return the full id of the commit
     * @throws AbortException with the cause, when the commit cannot be had
     */
    public String checkout(
            Run<?, ?> build, FilePath workspace, @CheckForNull String commit, EnvVars env, TaskListener listener)
            throws IOException, InterruptedException {
        String pinned = Util.fixEmptyAndTrim(commit);
        try {
            validateCommit(pinned);
            validateBranch(pinned == null ? branch : null);
            GitUrl remote = GitUrl.parse(url);
            if (remote.isLocal() && !workspace.isRemote() && !SystemProperties.getBoolean(ALLOW_LOCAL_CHECKOUT)) {
                throw new AbortException(Messages.GitCheckout_OnController(remote, ALLOW_LOCAL_CHECKOUT));
            }
            List<String> lfsPointers = new ArrayList<>();
            String id = new Attempt(build, workspace, env, listener, lfsPointers)
                    .checkout("", remote, credentialsId, branch, pinned);
            LfsPointers.refuseSeeds(workspace, lfsPointers, listener);
            return id;
        } catch (BadInputException e) {
            throw new AbortException(e.getMessage());
        }
    }

    /** JGit reads only repositories whose ids are SHA-1. */
    public static void validateCommit(@CheckForNull String commit) {
        if (commit != null && !commit.matches("\\p{XDigit}{7,40}")) {
            throw new BadInputException(Messages.GitCheckout_BadCommit(commit));
        }
    }

    public static void validateBranch(@CheckForNull String branch) {
        if (branch != null && !Repository.isValidRefName(Constants.R_HEADS + branch)) {
            throw new BadInputException(Messages.GitCheckout_BadBranch(branch));
        }
    }

    /**
     * What a repository and its submodules have in common.
     *
     * @param lfsPointers gets those of each, by their paths in the workspace
     */
    private record Attempt(
            Run<?, ?> build, FilePath workspace, EnvVars env, TaskListener listener, List<String> lfsPointers) {
        /** @param path in the workspace: empty, or with a slash at its end */
        String checkout(
                String path,
                GitUrl url,
                @CheckForNull String credentialsId,
                @CheckForNull String branch,
                @CheckForNull String commit)
                throws IOException, InterruptedException {
            FilePath folder = workspace.child(path);
            GitClient git = Git.with(TaskListener.NULL, env)
                    .in(folder)
                    .using(JGitTool.MAGIC_EXENAME)
                    .getClient();
            StandardUsernameCredentials credentials = null;
            if (credentialsId != null) {
                credentials = credentials(credentialsId, url)
                        .orElseThrow(() -> new AbortException(Messages.GitCheckout_NoCredentials(credentialsId, url)));
                CredentialsProvider.track(build, credentials);
                git.addCredentials(url.uri().toString(), credentials);
            }
            GitRemote remote = new GitRemote(git, url, credentialsId, GitProxy.to(url, credentials));
            CheckoutOnAgent.Result result = folder.act(new CheckoutOnAgent(remote, branch, commit));
            result.lfsPointers().forEach(pointer -> lfsPointers.add(path + pointer));
            listener.getLogger().println(Messages.GitCheckout_Done(result.commit(), url));
            for (Submodule submodule : result.submodules()) {
                try {
                    GitUrl own = url.resolve(submodule.url());
                    String shared = Optional.ofNullable(credentialsId)
                            .filter(id ->
                                    own.hasServerOf(url) && credentials(id, own).isPresent())
                            .orElse(null);
                    checkout(path + submodule.path() + "/", own, shared, null, submodule.commit());
                } catch (AbortException | BadInputException e) {
                    throw new AbortException(Messages.GitCheckout_Submodule(submodule.path(), e.getMessage()));
                }
            }
            return result.commit();
        }

        private Optional<StandardUsernameCredentials> credentials(String id, GitUrl url) {
            return Optional.ofNullable(CredentialsProvider.findCredentialById(
                            id,
                            StandardUsernameCredentials.class,
                            build,
                            GitURIRequirementsBuilder.fromUri(url.toString()).build()))
                    .filter(GitClient.CREDENTIALS_MATCHER::matches);
        }
    }

    /**
     * The commits that {@code toCommit} has and {@code fromCommit} has not: the newest 50, newest first. Empty when the
     * workspace does not know {@code fromCommit}.
     */
    public static List<Change> changes(
            FilePath workspace, @CheckForNull String fromCommit, String toCommit, TaskListener listener)
            throws InterruptedException {
        return commits(workspace, fromCommit, toCommit, listener).orElse(List.of()).stream()
                .map(GitCommit::change)
                .toList();
    }

    /** The {@link #changes} with their files, or nothing if they cannot be known. */
    public static Optional<List<GitCommit>> commits(
            FilePath workspace, @CheckForNull String fromCommit, String toCommit, TaskListener listener)
            throws InterruptedException {
        if (fromCommit == null) {
            return Optional.empty();
        }
        if (fromCommit.equals(toCommit)) {
            return Optional.of(List.of());
        }
        try {
            return Optional.ofNullable(workspace.act(new ChangesOnAgent(fromCommit, toCommit)));
        } catch (IOException e) {
            listener.getLogger().println(Messages.GitCheckout_NoChanges(fromCommit, e.getMessage()));
            return Optional.empty();
        }
    }
}
