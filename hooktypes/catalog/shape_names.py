"""Better names for the shapes that the importer names badly.

The importer names a shape after the first place that holds it, and numbers any repeat.
"""

import re

_RENAMED = {
    # Shared by several holders, and named after only one.
    "AgentCallResultDeny": "ApiCallDenial",
    "ArtifactInputWritesItemData": "NoDeclaredFields",
    "BashOutputBashEditDiffFilesItemHunksItem": "FilePatchHunk",
    "ConfigOriginPlugin": "PluginOrigin",
    "EditOutputGitDiff": "FileGitDiff",
    "EnvSetResult": "ApiAcknowledgement",
    "GetTaskOutputCompletedResultContentItemImage": "ToolImageBlock",
    "GetTaskOutputCompletedResultContentItemImageSource": "ToolImageBlockSource",
    "GetTaskOutputCompletedResultContentItemText": "ToolTextBlock",
    "ListConnectorsOutputConnectorsItem": "ConnectorListing",
    "ListPluginsOutputResultsItem": "PluginOrSkillListing",
    "ModelCompleteOptions": "ApiCallOptions",
    "PromptAttachmentOriginEngine": "EngineOrigin",
    "StoreDeleteResult": "VersionedDeletion",
    "StoreSetResult": "VersionedWrite",
    # Numbered.
    "AgentRegisterResultValue2": "RegisteredAgent",
    "CommandRegisterResultValue2": "RegisteredCommand",
    "ImageSourcePng2": "ImageSourcePngFile",
    "ProcessOpenResultValue2": "OpenedProcess",
    "ProcessSpawnChunk2": "ProcessOutputChunk",
    "PromptComposeInput2": "PromptComposeArgs",
    "RenderNodeClient2": "RenderNodeClientOwner",
    "RenderNodeImage2": "RenderNodeImageOwner",
    "RenderNodeMarkdown2": "RenderNodePressableMarkdown",
    "RenderNodeRaster2": "RenderNodeRasterOwner",
    "SessionReceiveOriginKind2": "SessionReceiveOriginPeer",
    "StateGetResultValue2": "VersionedState",
    "StateSetResultIsSet2": "StateSetResultIsNotSet",
    "ToolRegisterResultValue2": "RegisteredTool",
    "UiCancelNotifyResultValue2": "NotificationCancellation",
}


def better_name(name: str) -> str:
    """The name that a shape should have, which is mostly the one that it has."""
    # Each of the Artifact tool's outputs holds its details in a field of its own name.
    return _RENAMED.get(name) or re.sub(r"^(ArtifactOutput\D+)2", r"\1Details", name)
