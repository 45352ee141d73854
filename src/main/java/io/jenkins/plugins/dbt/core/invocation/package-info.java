/**
 * Takes a dbt command from its preparation to its verdict.
 *
 * <p>{@link io.jenkins.plugins.dbt.core.invocation.Invoker} runs on the controller. Whatever touches a workspace is a
 * {@link io.jenkins.plugins.dbt.core.host.HostTask}, which runs on the agent and masks secrets there.
 */
package io.jenkins.plugins.dbt.core.invocation;
