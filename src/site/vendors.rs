//! The makers of accelerators, and how Slurm is asked for each one's.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    Amd,
    Ascend,
    Biren,
    Cambricon,
    Enflame,
    Furiosa,
    Gaudi,
    Graphcore,
    Hygon,
    Iluvatar,
    Intel,
    Kunlun,
    MetaX,
    MooreThreads,
    Neuron,
    Nvidia,
    Qualcomm,
    Rebellions,
    Spyre,
    Tenstorrent,
    Tpu,
}

impl Vendor {
    /// What `--gres` asks for, unless the config says otherwise.
    pub fn gres(self) -> &'static str {
        match self {
            Self::Amd
            | Self::Biren
            | Self::Gaudi
            | Self::Iluvatar
            | Self::Intel
            | Self::MetaX
            | Self::MooreThreads
            | Self::Nvidia => "gpu",
            Self::Ascend | Self::Furiosa | Self::Rebellions => "npu",
            Self::Cambricon => "mlu",
            Self::Enflame => "gcu",
            Self::Graphcore => "ipu",
            Self::Hygon => "dcu",
            Self::Kunlun => "xpu",
            Self::Neuron => "neuron",
            Self::Qualcomm => "qaic",
            Self::Spyre => "spyre",
            Self::Tenstorrent => "tenstorrent",
            Self::Tpu => "tpu",
        }
    }
}
