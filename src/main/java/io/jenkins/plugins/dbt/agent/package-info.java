/** What a build needs on its agent before dbt can run there: the checkout, the program, the profile and a launcher. */
package io.jenkins.plugins.dbt.agent;
